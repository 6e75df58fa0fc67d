import { Section } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { Keys } from '../ui/keys';
import { allCommands } from './commands';
import { fullTitle } from './palette';

/** What the timeline handles by itself. */
const gestures: [title: string, keys: string[]][] = [
  ['Zoom in, out', ['W / S']],
  ['Pan', ['A / D', 'Drag']],
  ['Zoom', ['CmdOrCtrl+Wheel', 'Pinch']],
  ['Scroll the rows, or zoom if all rows fit', ['Wheel']],
  ['Pan in time', ['Shift+Wheel']],
  ['Change the row height', ['Alt+Wheel']],
  ['Select a range and measure it', ['Shift+Drag']],
  ['Zoom to a range', ['Alt+Drag', 'Drag the axis']],
  ['Fit a call', ['Double-click']],
  ['Unfold a call stack', ['Click a row’s label']],
];

export function Help() {
  const commands = allCommands().filter(({ keys }) => keys?.length);
  const sections = [
    { title: 'Timeline', entries: gestures },
    ...(['View', 'Go', 'Analysis', 'Panels', 'File', 'Help'] as const).map((title) => ({
      title,
      entries: commands
        .filter(({ menu }) => menu === title)
        .map((command) => [fullTitle(command), command.keys] as const),
    })),
  ];
  return (
    <Dialog title="Keys and gestures" kind="wide">
      <div className="scroll">
        <div className="help">
          {sections
            .filter(({ entries }) => entries.length > 0)
            .map(({ title, entries }) => (
              <Section key={title} title={title}>
                {entries.map(([action, keys]) => (
                  <div key={action} className="help-line">
                    <span className="spacer">{action}</span>
                    {keys?.map((combination) => (
                      <Keys key={combination} keys={combination} />
                    ))}
                  </div>
                ))}
              </Section>
            ))}
        </div>
      </div>
    </Dialog>
  );
}
