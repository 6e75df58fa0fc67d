/** A CSS animation wakes three threads for every frame of the screen, even in steps, and they take that from the analysis. */
const STEP_MILLISECONDS = 250;
const STEPS = 6;

const spinners = new Set<HTMLElement>();
let timer: number | undefined;
let step = 0;

function turnAll(): void {
  step = (step + 1) % STEPS;
  for (const { style } of spinners) style.rotate = `${step / STEPS}turn`;
}

function spin(element: HTMLElement): () => void {
  if (spinners.size === 0) timer = setInterval(turnAll, STEP_MILLISECONDS);
  spinners.add(element);
  return () => {
    spinners.delete(element);
    if (spinners.size === 0) clearInterval(timer);
  };
}

export const Spinner = () => <span ref={spin} className="spinner" />;
