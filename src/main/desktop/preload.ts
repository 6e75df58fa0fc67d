import { contextBridge, ipcRenderer, webUtils } from 'electron';
import {
  BRIDGE_NAME,
  type DesktopBridge,
  ENGINE_PORT,
  EVENT_CHANNEL,
  REQUEST_CHANNEL,
} from '../../shared/rpc/desktop-bridge';

declare const window: { postMessage(message: string, origin: string, ports: unknown[]): void };

const bridge: DesktopBridge = {
  request: (name, ...parameters) =>
    ipcRenderer.invoke(REQUEST_CHANNEL, name, parameters).catch(({ message }: Error) => {
      // Electron puts the channel's name before a message that is meant for users.
      throw new Error(message.replace(/^Error invoking remote method '.*?': \w*Error: /, ''));
    }),
  on: (name, listener) => {
    ipcRenderer.on(EVENT_CHANNEL, (_, sentName, value) => sentName === name && listener(value));
  },
  pathOfFile: (file) => webUtils.getPathForFile(file as File),
};
contextBridge.exposeInMainWorld(BRIDGE_NAME, bridge);

// A port cannot cross the context bridge, but it can be posted to the page.
ipcRenderer.on(ENGINE_PORT, ({ ports }) => window.postMessage(ENGINE_PORT, '/', ports));
