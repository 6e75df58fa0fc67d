import type { Command } from '../commands/command';
import { fileCommands } from '../commands/file-commands';
import { goCommands } from '../commands/go-commands';
import { viewCommands } from '../commands/view-commands';
import { areas } from './panels';
import { windowCommands } from './window-commands';

/** In the order of their menus' items. */
export function appCommands(): Command[] {
  return [
    ...fileCommands(),
    ...viewCommands,
    ...goCommands,
    ...areas.flatMap((area) => area.commands),
    ...windowCommands(),
  ];
}
