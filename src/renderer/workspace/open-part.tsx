import { type FormEvent, useState } from 'react';
import { InputError } from '../../shared/base/input-error';
import { pathWithCut, splitCut } from '../../shared/convert/cut';
import { parseRanks, parseSeconds } from '../../shared/text/parse';
import { formatRanks, rankNumbers } from '../../shared/trace/rank-numbers';
import { activeSession, attempt, host, indexedSession, messageOf, showDialog } from '../store/app-store';
import { Button } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { traceFacts } from '../ui/use-trace';
import { openTab, pathOf } from './tabs';

/** The active trace and what is in sight of it. A part has its own times and ranks, so it gives its own cut. */
function suggestion() {
  const session = activeSession();
  const { path, cut } = splitCut(session ? pathOf(session) : '');
  const inSight = () => {
    if (!session || !indexedSession()) return {};
    const { range, ranks } = session.store.getState().view;
    const seconds = (time: number) => Math.max(0, Number(traceFacts(session).secondsAt(time).toFixed(9)));
    return {
      from: seconds(range.from),
      to: seconds(range.to),
      ranks: ranks ? rankNumbers(traceFacts(session).definitions, ranks) : undefined,
    };
  };
  const { from, to, ranks } = cut ?? inSight();
  const time = (seconds?: number) => (seconds === undefined ? '' : `${seconds} s`);
  return { Trace: path, From: time(from), To: time(to), Ranks: formatRanks(ranks ?? []) };
}

type Texts = ReturnType<typeof suggestion>;

const placeholders: Texts = {
  Trace: 'Its path',
  From: 'The start, or such as 1.5 s',
  To: 'The end',
  Ranks: 'All, or such as 0-3,8',
};

function pathFrom(texts: Texts): string {
  const read = <Value,>(field: keyof Texts, parse: (text: string) => Value) => {
    try {
      return texts[field].trim() === '' ? undefined : parse(texts[field]);
    } catch (error) {
      throw new InputError(`${field}: ${messageOf(error)}`);
    }
  };
  const cut = { from: read('From', parseSeconds), to: read('To', parseSeconds), ranks: read('Ranks', parseRanks) };
  if ((cut.from ?? 0) >= (cut.to ?? Infinity)) throw new InputError('The part must end after it begins.');
  return pathWithCut(texts.Trace.trim(), cut);
}

export function OpenPartDialog() {
  const [texts, setTexts] = useState(suggestion);
  const [error, setError] = useState<string | null>(null);
  const open = (event: FormEvent) => {
    event.preventDefault();
    try {
      openTab([pathFrom(texts)]);
      showDialog(null);
    } catch (failure) {
      setError(messageOf(failure));
    }
  };
  const choose = async () => {
    const path = await host.desktop?.pickTrace('file');
    if (path) setTexts({ Trace: path, From: '', To: '', Ranks: '' });
  };
  return (
    <Dialog title="Open a part of a trace">
      <form className="section" onSubmit={open}>
        <p className="muted">The part opens in a new tab, and is analysed as a trace of its own.</p>
        {(Object.keys(texts) as (keyof Texts)[]).map((field) => (
          <label key={field} className="field">
            <span>{field}</span>
            <input
              type="text"
              spellCheck={false}
              placeholder={placeholders[field]}
              value={texts[field]}
              onChange={({ target }) => setTexts({ ...texts, [field]: target.value })}
            />
          </label>
        ))}
        {error && (
          <p className="field-error" role="alert">
            {error}
          </p>
        )}
        <div className="row">
          {host.desktop && <Button onClick={() => attempt(choose)}>Choose a trace…</Button>}
          <span className="spacer" />
          <Button primary type="submit" disabled={texts.Trace.trim() === ''}>
            Open
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
