import { EventEmitter } from 'node:events';
import { afterEach, expect, test, vi } from 'vitest';

// No test machine runs macOS, so Electron is stood in for. The window tests cover the menus on Linux.
const electron = vi.hoisted(() => ({ app: null, focused: null, shown: null }));
vi.mock('electron', () => ({
  get app() {
    return electron.app;
  },
  BrowserWindow: { getFocusedWindow: () => electron.focused },
  Menu: {
    buildFromTemplate: (template) => template,
    setApplicationMenu: (menu) => Object.assign(electron, { shown: menu }),
  },
}));
afterEach(() => vi.unstubAllGlobals());

test('on macOS every window has the system’s menus, and only the app’s own has its commands', async () => {
  vi.stubGlobal('process', { ...process, platform: 'darwin' });
  electron.app = Object.assign(new EventEmitter(), { whenReady: async () => {} });
  const { MenuBar } = await import('../../src/main/desktop/menu');
  const shown = () => electron.shown.map(({ role, label }) => role ?? label);
  const focus = (window) => Object.assign(electron, { focused: window }).app.emit('browser-window-focus');
  const system = ['appMenu', 'File', 'editMenu', 'windowMenu'];
  const [own, onServer] = [{}, {}];

  const bar = new MenuBar();
  await electron.app.whenReady();
  expect(shown()).toEqual(system);

  bar.show(
    own,
    [
      { label: 'File', items: [] },
      { label: 'Go', items: [] },
    ],
    () => {},
  );
  expect(shown()).toEqual(['appMenu', 'File', 'editMenu', 'Go', 'windowMenu']);
  focus(onServer);
  expect(shown()).toEqual(system);
  focus(own);
  expect(shown()).toContain('Go');
  bar.clear();
  expect(shown()).toEqual(system);
});
