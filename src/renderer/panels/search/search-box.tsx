import { ChevronDown, ChevronUp, List, Search, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { useStore } from 'zustand';
import { evened, parseSearch, SearchError } from '../../../shared/search/parse-search';
import { formatCount, formatNumber } from '../../../shared/text/format';
import { attempt, openPanel } from '../../store/app-store';
import { IconButton } from '../../ui/controls';
import { Spinner } from '../../ui/spinner';
import { useQuery } from '../../ui/use-query';
import type { PanelProps } from '../panel';
import { SEARCH_BOX, showSearch, stepToMatch, walkOf } from './stepping';
import { useSearchedRanks } from './use-searched-ranks';
import './search.css';

const TYPING_PAUSE_MS = 200;

const examples = [
  ['MPI_Wait', 'a part of a name'],
  ['/^MPI_I?send$/', 'a regular expression'],
  ['-MPI_Init', 'not this name'],
  ['dur>1ms', 'length'],
  ['wait>0', 'time spent waiting'],
  ['time:1s-2s', 'when it began'],
  ['rank:8-15', 'where it ran'],
];

function faultIn(text: string): SearchError | null {
  try {
    parseSearch(text);
  } catch (error) {
    if (error instanceof SearchError) return error;
  }
  return null;
}

export default function SearchBox({ session }: PanelProps) {
  const isProfile = useStore(session.store, (state) => state.definitions?.isProfile);
  return !isProfile && <Box key={session.handle} session={session} />;
}

function Box({ session }: PanelProps) {
  const text = useStore(session.store, (state) => state.view.search);
  const ranks = useSearchedRanks(session);
  const index = useStore(walkOf(session).store, ({ walk }) => walk?.index ?? null);
  /** What is typed but not yet searched for. */
  const [draft, setDraft] = useState<string | null>(null);
  /** Enter was pressed before the answer came. */
  const wantedStep = useRef<1 | -1>(null);
  const fault = useMemo(() => faultIn(text), [text]);
  const { data, loading, error } = useQuery(session, 'search', evened(text) && !fault ? { text, ranks } : null);
  const result = loading ? undefined : data;

  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  });

  // Before the count is painted, or it would stand beside the last search's position, and keys would step through that.
  useLayoutEffect(() => {
    if (loading) return;
    showSearch(session, result ? { scope: { text, ranks }, count: result.count } : null);
    const direction = wantedStep.current;
    wantedStep.current = null;
    if (direction) attempt(() => stepToMatch(session, direction));
  }, [session, text, ranks, result, loading]);

  function commit(search: string) {
    setDraft(null);
    session.changeView({ search });
  }

  function step(direction: 1 | -1) {
    if (draft !== null) commit(draft);
    if (loading || (draft ?? text) !== text) wantedStep.current = direction;
    else attempt(() => stepToMatch(session, direction));
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Enter') step(event.shiftKey ? -1 : 1);
    if (event.key !== 'Escape') return;
    commit('');
    event.currentTarget.blur();
  }

  const shown = draft ?? text;
  const total = result && formatCount(result.count, 'match', 'matches');
  return (
    <search className="search">
      <span className="search-field">
        <Search size={13} />
        <input
          id={SEARCH_BOX}
          type="text"
          aria-label="Search"
          aria-invalid={fault !== null || error !== null}
          placeholder="Search calls"
          spellCheck={false}
          autoComplete="off"
          value={shown}
          onChange={({ target }) => {
            wantedStep.current = null;
            setDraft(target.value);
          }}
          onKeyDown={onKeyDown}
        />
        {shown !== '' && (
          <IconButton icon={X} label={loading ? 'Cancel the search' : 'Clear the search'} onClick={() => commit('')} />
        )}
      </span>
      <output aria-label="Matches found" title={result?.note ?? undefined}>
        {loading && <Spinner />}
        {result && (index === null ? total : `${formatNumber(index + 1)} of ${formatNumber(result.count)}`)}
      </output>
      {text !== '' && (
        <span className="button-group">
          <IconButton icon={ChevronUp} label="Previous match" disabled={!result?.count} onClick={() => step(-1)} />
          <IconButton icon={ChevronDown} label="Next match" disabled={!result?.count} onClick={() => step(1)} />
          <IconButton
            icon={List}
            label="List the matches"
            disabled={!result?.count}
            onClick={() => openPanel('matches')}
          />
        </span>
      )}
      {shown === '' && <Examples />}
      {draft === null && fault && <Fault fault={fault} />}
      {error !== null && (
        <p className="search-note danger" role="alert">
          {error}
        </p>
      )}
      {draft === null && result?.note && <p className="search-note while-focused">{result.note}</p>}
    </search>
  );
}

function Examples() {
  return (
    <dl className="search-note while-focused">
      {examples.map(([example, meaning]) => (
        <div key={example}>
          <dt>{example}</dt>
          <dd>{meaning}</dd>
        </div>
      ))}
    </dl>
  );
}

const CONTEXT = 30;

function Fault({ fault: { text, from, to, advice } }: { fault: SearchError }) {
  return (
    <p className="search-note" role="alert">
      <code>
        {text.slice(Math.max(0, from - CONTEXT), from)}
        <mark>{text.slice(from, Math.min(to, from + 4 * CONTEXT))}</mark>
        {text.slice(to, to + CONTEXT)}
      </code>
      {advice}
    </p>
  );
}
