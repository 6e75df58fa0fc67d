import type { LucideIcon } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { shortName } from '../../shared/text/short-names';
import { messageOf } from '../store/app-store';

export function Button({ primary, ...button }: ComponentProps<'button'> & { primary?: boolean }) {
  return <button type="button" className={primary ? 'button primary' : 'button'} {...button} />;
}

export function IconButton({
  icon: Icon,
  label,
  ...button
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" className="icon-button" aria-label={label} title={label} {...button}>
      <Icon size={14} />
    </button>
  );
}

interface ControlProps<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

type ChoiceProps<Value> = ControlProps<Value> & { options: readonly (readonly [value: Value, label: string])[] };

export function Select<Value extends string | number>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <label className="field">
      <span>{label}</span>
      <select
        value={options.findIndex(([option]) => option === value)}
        onChange={(event) => onChange(options[event.target.selectedIndex][0])}
      >
        {options.map(([option, text], index) => (
          <option key={option} value={index}>
            {text.length > 80 ? `${text.slice(0, 79)}…` : text}
          </option>
        ))}
      </select>
    </label>
  );
}

/** A choice among a few, all in sight. The label is only read aloud. */
export function Segmented<Value extends string | number>({ label, value, options, onChange }: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{text}</span>
        </label>
      ))}
    </div>
  );
}

export function Checkbox({ label, value, onChange }: ControlProps<boolean>) {
  return (
    <label className="checkbox">
      <input type="checkbox" checked={value} onChange={(event) => onChange(event.target.checked)} />
      <span>{label}</span>
    </label>
  );
}

/** Takes effect on Enter or on leaving. To refuse the text, `onChange` throws an error, which is shown below it. */
export function TextField({ label, value, placeholder, onChange }: ControlProps<string> & { placeholder?: string }) {
  const [draft, setDraft] = useState<{ text: string; over: string; error?: string } | null>(null);
  const current = draft?.over === value ? draft : null;
  const commit = () => {
    if (!current) return;
    try {
      onChange(current.text.trim());
      setDraft(null);
    } catch (error) {
      setDraft({ ...current, error: messageOf(error) });
    }
  };
  return (
    <>
      <label className="field">
        <span>{label}</span>
        <input
          type="text"
          spellCheck={false}
          value={current?.text ?? value}
          placeholder={placeholder}
          aria-invalid={current?.error !== undefined}
          onChange={(event) => setDraft({ text: event.target.value, over: value })}
          onBlur={commit}
          onKeyDown={({ key }) => {
            if (key === 'Enter') commit();
            if (key === 'Escape') setDraft(null);
          }}
        />
      </label>
      {current?.error && (
        <p className="field-error" role="alert">
          {current.error}
        </p>
      )}
    </>
  );
}

/** The strip of controls at the top of a panel. */
export function PanelBar({ children }: { children: ReactNode }) {
  return <div className="panel-bar">{children}</div>;
}

/** A titled block of a scrolling panel. Fields in it line up as a form. */
export function Section({ title, action, children }: { title?: string; action?: ReactNode; children: ReactNode }) {
  return (
    <section className="section" aria-label={title}>
      {title && (
        <header>
          <h3>{title}</h3>
          {action}
        </header>
      )}
      {children}
    </section>
  );
}

/** Named values. One that is null or undefined is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value !== null && value !== undefined)
        .map(([name, value]) => (
          <div key={name}>
            <dt title={name}>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

/** A function's short name, with the whole one on hover. */
export function FunctionName({ children }: { children: string }) {
  return <Name title={children}>{shortName(children)}</Name>;
}

/** A name from a trace, which may be of any length: cut to the room there is, and whole in its tooltip. */
export function Name({ children, title = children }: { children: string; title?: string }) {
  return (
    <span className="name" title={title}>
      {children}
    </span>
  );
}

export function Swatch({ colour }: { colour: string }) {
  return <span className="swatch" style={{ background: colour }} />;
}
