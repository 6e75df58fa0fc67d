export const isMac = navigator.platform.startsWith('Mac');

const keyNames: Record<string, string> = {
  CmdOrCtrl: isMac ? '⌘' : 'Ctrl',
  Left: '←',
  Right: '→',
  Up: '↑',
  Down: '↓',
  Plus: '+',
  Escape: 'Esc',
};

/** A key combination, given in Electron's notation. */
export function Keys({ keys }: { keys: string }) {
  return (
    <span className="keys">
      {keys.split('+').map((key) => (
        <kbd key={key}>{keyNames[key] ?? key}</kbd>
      ))}
    </span>
  );
}
