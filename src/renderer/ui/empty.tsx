import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Spinner } from './spinner';
import type { Answer } from './use-query';

/** Fills a panel that has nothing to show. Its text says why. */
export function Empty({ title, children, action }: { title?: string; children: ReactNode; action?: ReactNode }) {
  return (
    <div className="empty">
      {title && <strong>{title}</strong>}
      <p>{children}</p>
      {action && <div className="row">{action}</div>}
    </div>
  );
}

export function Loading({ children = 'Working…' }: { children?: ReactNode }) {
  return (
    <div className="empty loading" role="status">
      <Spinner />
      <p>{children}</p>
    </div>
  );
}

export function Failure({ title, children, action }: { title?: string; children: ReactNode; action?: ReactNode }) {
  return (
    <div className="empty" role="alert">
      <CircleAlert className="danger" size={20} />
      {title && <strong>{title}</strong>}
      <p>{children}</p>
      {action && <div className="row">{action}</div>}
    </div>
  );
}

/** Shows a query's data, its error, or that it is on its way. Outdated data stays in sight, dimmed. */
export function Answered<Data>({ answer, children }: { answer: Answer<Data>; children(data: Data): ReactNode }) {
  if (answer.error !== null) return <Failure>{answer.error}</Failure>;
  if (answer.data === undefined) return answer.loading ? <Loading /> : null;
  return (
    <div className="answered" aria-busy={answer.loading}>
      {children(answer.data)}
    </div>
  );
}
