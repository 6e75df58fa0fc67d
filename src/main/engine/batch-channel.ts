import { on } from 'node:events';
import type { MessagePort } from 'node:worker_threads';
import { BATCHES_AHEAD, type Batch, USUAL_BATCH_BYTES } from '../../shared/formats/format';

// One thread scans a file while another reads the batches, and answers each so that its memory can be used again.
// If either fails, the engine stops the other.

type Outcome = number | null;
type Message = { batch: Batch } | { outcome: Outcome };

export async function sendBatches(
  port: MessagePort,
  scan: (use: (batch: Batch) => Promise<void>) => Promise<Outcome>,
): Promise<void> {
  const answers = on(port, 'message');
  let waiting = 0;
  const outcome = await scan(async (batch) => {
    port.postMessage({ batch } satisfies Message);
    const most = batch.bytes.length > USUAL_BATCH_BYTES ? 0 : BATCHES_AHEAD;
    for (waiting++; waiting > most; waiting--) await answers.next();
  });
  port.postMessage({ outcome } satisfies Message);
}

export async function receiveBatches(port: MessagePort, use: (batch: Batch) => void): Promise<Outcome> {
  const messages = on(port, 'message');
  try {
    for (;;) {
      const [message]: [Message] = (await messages.next()).value;
      if ('outcome' in message) return message.outcome;
      use(message.batch);
      port.postMessage(null);
    }
  } finally {
    port.close();
  }
}
