import { attempt } from '../app/app-store';
import { areas } from '../panels/panels';
import type { Command } from './command';
import { fileCommands } from './file-commands';
import { goCommands } from './go-commands';
import { viewCommands } from './view-commands';
import { windowCommands } from './window-commands';

/** In the order of their menus' items. Some come and go, such as those for recent traces. */
export function allCommands(): Command[] {
  return [
    ...fileCommands(),
    ...viewCommands,
    ...goCommands,
    ...areas.flatMap((area) => area.commands),
    ...windowCommands,
  ];
}

export function isEnabled(command: Command): boolean {
  return command.enabled?.() ?? true;
}

export function runCommand(id: string): void {
  const command = allCommands().find((command) => command.id === id);
  if (command && isEnabled(command)) attempt(command.run);
}
