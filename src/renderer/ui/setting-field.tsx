import type { Setting } from '../../shared/text/settings';
import { Checkbox, Select, TextField } from './controls';

interface SettingFieldProps {
  setting: Setting<unknown>;
  /** As typed, or undefined while it has its initial value. */
  text: string | undefined;
  placeholder?: string;
  /** Gets only text that the setting accepts. */
  onChange(text: string): void;
}

export function SettingField({ setting, text = setting.initial, placeholder, onChange }: SettingFieldProps) {
  const { label, help, takes, choices, parse } = setting;
  const change = (value: string) => {
    parse(value);
    onChange(value);
  };
  return (
    <div className="setting" title={help}>
      {takes === null ? (
        <Checkbox label={label} value={text !== ''} onChange={(isOn) => change(isOn ? 'on' : '')} />
      ) : choices ? (
        <Select label={label} value={text} options={choices.map((choice) => [choice, choice])} onChange={change} />
      ) : (
        <TextField label={label} value={text} placeholder={placeholder} onChange={change} />
      )}
    </div>
  );
}
