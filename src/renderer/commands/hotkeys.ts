import { matchKeyBindingPress } from 'tinykeys';
import { attempt } from '../store/app-store';
import { isMac } from '../ui/keys';
import { allCommands, isEnabled } from './commands';

const domNames: Record<string, string> = {
  CmdOrCtrl: isMac ? 'Meta' : 'Control',
  Ctrl: 'Control',
  Left: 'ArrowLeft',
  Right: 'ArrowRight',
  Up: 'ArrowUp',
  Down: 'ArrowDown',
  Plus: '+',
};

function isPressed(event: KeyboardEvent, keys: string): boolean {
  const modifiers = keys.split('+').map((name) => domNames[name] ?? name);
  const key = modifiers.pop() as string;
  // Keyboard layouts differ in which signs and digits take Shift or AltGr.
  if (modifiers.length === 0 && /^[^a-z]$/i.test(key))
    return event.key === key && (event.getModifierState('AltGraph') || !(event.ctrlKey || event.metaKey));
  // With Alt, macOS reports the sign that the letter would type.
  return matchKeyBindingPress(event, [modifiers, modifiers.includes('Alt') && key.length === 1 ? `Key${key}` : key]);
}

/** Whether the element that has the focus needs the key for itself. */
function isTaken({ target, key, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  if (!(target instanceof Element) || target === document.body) return false;
  if (target.closest('dialog, [role=menu]')) return true;
  if (ctrlKey || metaKey || /^F\d/.test(key)) return false;
  if (target.closest('input:not([type=checkbox], [type=radio]), textarea, select')) return true;
  if (key === 'Enter' || key === ' ') return target.closest('.stage') === null || target.closest('button') !== null;
  return !altKey && /^(Arrow|Page)/.test(key) && target.closest('.panel, [role=tab], [role=menubar]') !== null;
}

export function listenForHotkeys(): void {
  addEventListener('keydown', (event) => {
    if (event.defaultPrevented || event.isComposing || isTaken(event)) return;
    const matching = allCommands().filter(({ keys }) => keys?.some((combination) => isPressed(event, combination)));
    // Even for a disabled command: a browser would take Alt+Left to leave the page.
    if (matching.length > 0) event.preventDefault();
    const command = matching.find(isEnabled);
    if (command) attempt(command.run);
  });
}
