import { type ReactNode, Suspense } from 'react';
import { ErrorBoundary, type FallbackProps } from 'react-error-boundary';
import { messageOf } from '../store/app-store';
import { Button } from './controls';
import { Failure, Loading } from './empty';

function Broken({ error, resetErrorBoundary }: FallbackProps) {
  return (
    <Failure title="This could not be shown" action={<Button onClick={resetErrorBoundary}>Try again</Button>}>
      {messageOf(error)}
    </Failure>
  );
}

interface GuardProps {
  children: ReactNode;
  waiting?: ReactNode;
  /** Removes what may have caused the fault, before the user tries again. */
  onRetry?(): void;
}

/** Waits for lazy children, and keeps a fault in them from blanking the rest of the window. */
export function Guard({ children, waiting = <Loading />, onRetry }: GuardProps) {
  return (
    <ErrorBoundary FallbackComponent={Broken} onReset={onRetry}>
      <Suspense fallback={waiting}>{children}</Suspense>
    </ErrorBoundary>
  );
}
