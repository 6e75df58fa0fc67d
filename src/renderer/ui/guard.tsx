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

/** Waits for lazy children, and keeps a fault in them from blanking the rest of the window. */
export function Guard({ children, waiting = <Loading /> }: { children: ReactNode; waiting?: ReactNode }) {
  return (
    <ErrorBoundary FallbackComponent={Broken}>
      <Suspense fallback={waiting}>{children}</Suspense>
    </ErrorBoundary>
  );
}
