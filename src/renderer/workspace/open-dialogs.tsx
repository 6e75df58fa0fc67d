import { Command } from 'cmdk';
import { type FormEvent, type ReactNode, useState } from 'react';
import type { TraceList } from '../../shared/rpc/services';
import { formatNumber } from '../../shared/text/format';
import { isPath, matchingPaths } from '../../shared/text/trace-list';
import { titleOf } from '../../shared/text/trace-title';
import { attempt, host, messageOf, showDialog } from '../store/app-store';
import { Button, Name } from '../ui/controls';
import { Dialog } from '../ui/dialog';
import { useAnswer } from '../ui/use-query';
import { openPaths } from './opening';

export const MOST_LISTED = 200;

/** In a browser, which has no file dialog for the server's disk. */
export function OpenDialog() {
  return (
    <TracePicker
      title="Open a trace"
      placeholder="Choose one of the server’s traces, or type its path"
      onPick={(path) => openPaths([path])}
    />
  );
}

interface TracePickerProps {
  title: string;
  placeholder: string;
  /** Listed before the server's traces. */
  known?: string[];
  onPick(path: string): unknown;
  /** More items. */
  children?: ReactNode;
}

export function TracePicker({ title, placeholder, known = [], onPick, children }: TracePickerProps) {
  const [text, setText] = useState('');
  const served = useAnswer('traces', async () => host.listTraces?.());
  const typed = text.trim().replace(/^(["'])(.*)\1$/, '$2');
  const matching = matchingPaths([...new Set([...known, ...(served.data?.paths ?? [])])], typed);
  const paths = matching.slice(0, MOST_LISTED).filter((path) => path !== typed);
  const open = (path: string) => {
    showDialog(null);
    attempt(() => onPick(path));
  };
  // Enter opens the first item, and a path means itself, not whatever lies below it or begins like it.
  const asTyped = typed && (
    <Command.Item value={typed} className="menu-item" onSelect={() => open(typed)}>
      <Name>{`Open “${typed}”`}</Name>
    </Command.Item>
  );
  return (
    <Dialog title={title} kind="picker">
      <Command label="Trace to open" shouldFilter={false} loop>
        <Command.Input placeholder={placeholder} value={text} onValueChange={setText} />
        <Command.List>
          {isPath(typed) && asTyped}
          {paths.map((path) => (
            <Command.Item key={path} value={path} className="menu-item" onSelect={() => open(path)}>
              <Name>{titleOf(path)}</Name>
              <span className="name faint">{path}</span>
            </Command.Item>
          ))}
          {!isPath(typed) && !served.loading && asTyped}
          {children}
          <Command.Empty>
            {served.error ?? (served.loading ? 'Looking for traces…' : 'The server’s folders hold no trace.')}
          </Command.Empty>
        </Command.List>
        <Unlisted count={matching.length} list={served.data} />
      </Command>
    </Dialog>
  );
}

/** Says what a list of the first `MOST_LISTED` of `count` matching paths leaves out. */
export function Unlisted({ count, list }: { count: number; list?: TraceList }) {
  const sentences = [
    count > MOST_LISTED &&
      `${MOST_LISTED} of ${formatNumber(count)} are shown; type a part of the path to find the others.`,
    list?.isComplete === false &&
      'The server’s folders are nested too deeply or hold too many files to list them all, so a trace may be missing here.',
  ].filter(Boolean);
  return sentences.length > 0 && <p className="picker-note muted">{sentences.join(' ')}</p>;
}

export function ConnectDialog() {
  const [address, setAddress] = useState('');
  const [error, setError] = useState<string | null>(null);
  const connect = (event: FormEvent) => {
    event.preventDefault();
    host.desktop?.connect(address.trim()).then(
      () => showDialog(null),
      (failure) => setError(messageOf(failure)),
    );
  };
  return (
    <Dialog title="Connect to a server">
      <form className="section" onSubmit={connect}>
        <p className="muted">
          Run <code>idlewave serve</code> where the trace lies, forward its port, and paste the address that it prints.
        </p>
        <input
          type="text"
          aria-label="Address"
          spellCheck={false}
          value={address}
          onChange={(event) => setAddress(event.target.value)}
        />
        {error && (
          <p className="field-error" role="alert">
            {error}
          </p>
        )}
        <div className="row">
          <span className="spacer" />
          <Button primary type="submit" disabled={address.trim() === ''}>
            Connect
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
