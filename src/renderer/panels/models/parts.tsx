import { formatBytes } from '../../../shared/format';
import { InputError } from '../../../shared/input-error';
import type { TextFile } from '../../../shared/models/inputs/read-measurements';
import type { SettingList } from '../../../shared/models/settings';
import { attempt } from '../../app/app-store';
import { Checkbox, Select, TextField } from '../../ui/controls';
import { keep, useKept } from './kept';
import './models.css';

export const seriesColour = (index: number) => `var(--series-${(index % 6) + 1})`;

export const axis = (label: string | null) => ({ label, labelArrow: 'none' as const });

/** Warnings and advice, in a strip across the panel. */
export function Notes({ warnings = [], advice }: { warnings?: string[]; advice?: string | null | false }) {
  if (warnings.length === 0 && !advice) return null;
  return (
    <div className="model-notes" role="note">
      {warnings.map((warning) => (
        <p key={warning} className="warning">
          {warning}
        </p>
      ))}
      {advice && <p className="muted">{advice}</p>}
    </div>
  );
}

/** One field for each setting. What is typed is kept under `keptAs`. */
export function Fields({ list, keptAs }: { list: SettingList; keptAs: 'hardwareFigures' | 'oscillatorSettings' }) {
  const texts = useKept((kept) => kept[keptAs]);
  return Object.entries(list).map(([name, { label, help, initial, takes, choices, parse }]) => {
    const text = texts[name] ?? initial;
    const change = (value: string) => {
      parse(value);
      keep((kept) => ({ [keptAs]: { ...kept[keptAs], [name]: value } }));
    };
    return (
      <div key={name} className="model-setting" title={help}>
        {takes === null ? (
          <Checkbox label={label} value={text !== ''} onChange={(isOn) => change(isOn ? 'on' : '')} />
        ) : choices ? (
          <Select label={label} value={text} options={choices.map((choice) => [choice, choice])} onChange={change} />
        ) : (
          <TextField label={label} value={text} placeholder={/such as [^\s;]+/.exec(help)?.[0]} onChange={change} />
        )}
      </div>
    );
  });
}

/** Files are read here, so they may lie on this computer while the engine runs on another. */
export function chooseFile(mostBytes: number, use: (file: TextFile) => unknown): void {
  const input = Object.assign(document.createElement('input'), { type: 'file' });
  input.onchange = () =>
    attempt(async () => {
      const file = input.files?.[0];
      if (!file) return;
      if (file.size > mostBytes)
        throw new InputError(`${file.name} is larger than ${formatBytes(mostBytes)}, which is the limit.`);
      await use({ name: file.name, text: await file.text() });
    });
  input.click();
}
