import { Eye, EyeOff, RotateCcw } from 'lucide-react';
import { useMemo } from 'react';
import { useStore } from 'zustand';
import type { Region } from '../../../shared/trace/definitions';
import { type Group, groupOf } from '../../../shared/view/palette';
import { FunctionName, IconButton, Section } from '../../ui/controls';
import { type Column, DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { usePalette } from '../../ui/use-palette';
import { useQuery } from '../../ui/use-query';
import { useTrace } from '../../ui/use-trace';
import type { PanelProps } from '../panel';
import { ColourBy } from './colour-by';

/** A group, or all regions of one name: colours and the filter go by name. */
interface Entry {
  name: string;
  group: Group;
  region: Region | null;
  seconds: number;
  functions: Entry[];
}

function entriesOf(regions: Region[], profile: { region: number; exclusive: number }[]): Entry[] {
  const groups = new Map<Group, Entry>();
  const functions = new Map<string, Entry>();
  for (const { region: index, exclusive } of profile) {
    const region = regions[index];
    const { name } = region;
    const group = functions.get(name)?.group ?? groupOf(region);
    const parent = groups.get(group) ?? { name: group, group, region: null, seconds: 0, functions: [] };
    const entry = functions.get(name) ?? { name, group, region, seconds: 0, functions: [] };
    if (!functions.has(name)) parent.functions.push(entry);
    groups.set(group, parent);
    functions.set(name, entry);
    entry.seconds += exclusive;
    parent.seconds += exclusive;
  }
  return [...groups.values()];
}

const keyOf = (entry: Entry) => (entry.region ? `function ${entry.name}` : entry.name);
const childrenOf = (entry: Entry) => entry.functions;

export default function Colours({ session }: PanelProps) {
  const { regions } = useTrace(session).definitions;
  const answer = useQuery(session, 'functionProfile', {});
  const entries = useMemo(() => entriesOf(regions, answer.data ?? []), [regions, answer.data]);
  const hiddenNames = useStore(session.store, (state) => state.view.hiddenFunctions);
  const hidden = useMemo(() => new Set(hiddenNames), [hiddenNames]);
  const columns = useMemo(
    (): Column<Entry>[] => [
      {
        title: 'Function',
        value: (entry) => entry.name,
        render: (entry) => <EntryControls session={session} entry={entry} hidden={hidden} />,
      },
      {
        title: 'Time',
        value: (entry) => entry.seconds,
        unit: 'seconds',
        hint: 'Its exclusive time in the whole run, summed over all ranks',
      },
    ],
    [session, hidden],
  );
  return (
    <>
      <Section>
        <ColourBy session={session} />
      </Section>
      <Answered answer={answer}>
        {() => (
          <DataTable
            label="Colours"
            rows={entries}
            columns={columns}
            rowKey={keyOf}
            childrenOf={childrenOf}
            sortBy="Time"
            empty="The trace has no calls."
          />
        )}
      </Answered>
    </>
  );
}

function EntryControls({ session, entry, hidden }: PanelProps & { entry: Entry; hidden: ReadonlySet<string> }) {
  const palette = usePalette(session);
  const colours = useStore(session.store, (state) => state.view.colours);
  const { name, group, region } = entry;
  const names = region ? [name] : entry.functions.map((member) => member.name);
  const isHidden = names.every((name) => hidden.has(name));
  const toggle = () => {
    const next = new Set(hidden);
    for (const name of names) isHidden ? next.delete(name) : next.add(name);
    session.changeView({ hiddenFunctions: [...next] });
  };
  const resetColour = () =>
    session.changeView({ colours: Object.fromEntries(Object.entries(colours).filter(([other]) => other !== name)) });
  return (
    <>
      <input
        type="color"
        aria-label={`Colour of ${name}`}
        value={region ? palette.region(region) : palette.group(group)}
        onChange={({ target }) => session.changeView({ colours: { ...colours, [name]: target.value } })}
      />
      {isHidden ? <s className="name faint">{name}</s> : <FunctionName>{name}</FunctionName>}
      <span className="spacer" />
      {Object.hasOwn(colours, name) && (
        <IconButton icon={RotateCcw} label={`Reset the colour of ${name}`} onClick={resetColour} />
      )}
      <IconButton icon={isHidden ? EyeOff : Eye} label={`${isHidden ? 'Show' : 'Hide'} ${name}`} onClick={toggle} />
    </>
  );
}
