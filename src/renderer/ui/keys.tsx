const keyNames: Record<string, string> = {
  CmdOrCtrl: navigator.platform.startsWith('Mac') ? '⌘' : 'Ctrl',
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
