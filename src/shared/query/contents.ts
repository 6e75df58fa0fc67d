/** The kinds of data that only some traces hold. A profile has no `events`. */
export type TraceContent =
  'events' | 'messages' | 'collectives' | 'oneSided' | 'io' | 'counters' | 'markers' | 'tasks' | 'devices';
