import type { SettingList } from '../../../../shared/text/settings';
import { SettingField } from '../../../ui/setting-field';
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
  return Object.entries(list).map(([name, setting]) => (
    <SettingField
      key={name}
      setting={setting}
      text={texts[name]}
      placeholder={/such as [^\s;]+/.exec(setting.help)?.[0]}
      onChange={(text) => keep((kept) => ({ [keptAs]: { ...kept[keptAs], [name]: text } }))}
    />
  ));
}
