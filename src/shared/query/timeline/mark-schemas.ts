// Apart from their queries, so that the window loads none of the analysis with them.

/** `send` counts the sends of the location `from`. It is NONE for a flow, such as a kernel launch. */
export const arrowSchema = { from: 'i32', to: 'i32', start: 'time', end: 'time', send: 'i32', inferred: 'u8' } as const;

/** `share` is how much of the stretch the critical path spends on its location. */
export const stretchSchema = { location: 'i32', start: 'time', end: 'time', share: 'f64' } as const;
