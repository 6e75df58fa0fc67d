import { Command as Picker } from 'cmdk';
import { Check } from 'lucide-react';
import { useState } from 'react';
import { flushSync } from 'react-dom';
import { containsWords } from '../../shared/text/contains-words';
import { showDialog } from '../store/app-store';
import { Dialog } from '../ui/dialog';
import { Keys } from '../ui/keys';
import { type Command, menuNames } from './command';
import { allCommands, isEnabled, runCommand } from './commands';

export function fullTitle({ menu, submenu, title }: Command): string {
  return submenu && menu !== 'Panels' ? `${submenu}: ${title}` : title;
}

function search(text: string): Command[] {
  const words = text.trim().toLowerCase();
  const rank = (command: Command) => {
    const title = command.title.toLowerCase();
    const closeness = title === words ? 0 : title.startsWith(words) ? 1 : containsWords(title, words) ? 2 : 3;
    // Any word may turn up in the path of a recent trace.
    return (command.id.startsWith('recent:') ? 4 : closeness) * menuNames.length + menuNames.indexOf(command.menu);
  };
  return allCommands()
    .filter(
      (command) =>
        isEnabled(command) && containsWords(`${command.menu} ${command.submenu ?? ''} ${command.title}`, words),
    )
    .sort((a, b) => rank(a) - rank(b));
}

export function Palette() {
  const [text, setText] = useState('');
  const run = (id: string) => {
    flushSync(() => showDialog(null));
    runCommand(id);
  };
  return (
    <Dialog title="Commands" kind="picker">
      <Picker label="Command" shouldFilter={false} vimBindings={false} loop>
        <Picker.Input placeholder="Type a command, or the name of a panel" value={text} onValueChange={setText} />
        <Picker.List>
          {search(text).map((command) => (
            <Picker.Item key={command.id} value={command.id} className="menu-item" onSelect={() => run(command.id)}>
              {command.checked?.() && <Check className="menu-check" size={13} />}
              <span className="name spacer">{fullTitle(command)}</span>
              {command.keys?.[0] && <Keys keys={command.keys[0]} />}
              <span className="faint palette-menu">{command.menu}</span>
            </Picker.Item>
          ))}
          <Picker.Empty>No command has these words in its name.</Picker.Empty>
        </Picker.List>
      </Picker>
    </Dialog>
  );
}
