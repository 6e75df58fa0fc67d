import { attempt } from '../store/app-store';
import type { Command } from './command';

/** Some commands come and go, such as those for recent traces, so the list is made anew each time. */
export let allCommands: () => Command[] = () => [];

/** The app gathers them, so that a panel can run a command without importing every other panel. */
export function provideCommands(list: () => Command[]): void {
  allCommands = list;
}

export function isEnabled(command: Command): boolean {
  return command.enabled?.() ?? true;
}

export function runCommand(id: string): void {
  const command = allCommands().find((command) => command.id === id);
  if (command && isEnabled(command)) attempt(command.run);
}
