import { InputError } from '../../base/input-error';

/** `reason` is a whole sentence. */
export function tooIrregular(reason: string): InputError {
  return new InputError(
    `This run is too irregular to fit a skeleton to it. ${reason} A replay still predicts changes at the measured size.`,
  );
}
