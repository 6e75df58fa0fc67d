import PQueue from 'p-queue';
import { useMemo } from 'react';
import { create } from 'zustand';
import { defaultOptions } from '../../../../shared/analysis/options';
import { guessParameters, type Parameters, runNames } from '../../../../shared/models/inputs/run-parameters';
import type { Measurements } from '../../../../shared/models/measurements';
import { mixedProgramsWarning, type ProgramOutline } from '../../../../shared/models/series/programs';
import { measurementsOf, type RunProfile } from '../../../../shared/models/series/series';
import type { QueryName, QueryParameters, QueryResult } from '../../../../shared/query/registry/queries';
import { formatCount } from '../../../../shared/text/format';
import { warningsOf } from '../../../../shared/trace/warnings';
import { host, messageOf } from '../../../store/app-store';
import { EngineTrace } from '../../../store/engine-trace';
import { type Answer, useAnswer } from '../../../ui/use-query';
import { useKept } from '../parts/kept';
import { useMeasurementsFile } from './measurements-file';

/** Counts how often the runs were read afresh. */
const useGeneration = create(() => 0);

const answers = new Map<string, Promise<unknown>>();
/** A series may be far larger than memory, so only one of its runs is open at a time. */
const oneAtATime = new PQueue({ concurrency: 1 });

export function readRunsAgain(): void {
  answers.clear();
  useGeneration.setState((generation) => generation + 1);
}

function askRun<Name extends QueryName>(
  path: string,
  name: Name,
  parameters: QueryParameters<Name>,
  signal: AbortSignal,
) {
  const key = JSON.stringify([path, name, parameters]);
  const ask = () => {
    signal.throwIfAborted();
    const trace = new EngineTrace(host, path, { onOpened() {}, onEvent() {} });
    const asked = [
      trace.query(name, parameters, defaultOptions),
      trace.query('info', {}, defaultOptions),
      trace.query('programOutline', {}, defaultOptions),
    ];
    const answer = Promise.all(asked).finally(() => trace.close());
    answers.set(key, answer);
    return answer;
  };
  return (answers.get(key) ?? oneAtATime.add(() => answers.get(key) ?? ask())) as Promise<
    [QueryResult<Name>, QueryResult<'info'>, ProgramOutline]
  >;
}

/** The answers of the runs that could be read, and what went wrong with the others. */
export function useRunAnswers<Name extends QueryName>(name: Name, parameters: QueryParameters<Name>) {
  const paths = useKept(({ seriesRuns }) => seriesRuns);
  const generation = useGeneration();
  return useAnswer(JSON.stringify([paths, name, parameters, generation]), async (signal) => {
    const settled = await Promise.allSettled(paths.map((path) => askRun(path, name, parameters, signal)));
    const runs: { path: string; name: string; answer: QueryResult<Name>; outline: ProgramOutline }[] = [];
    const names = runNames(paths);
    const failures = new Map<string, string>();
    const doubts: string[] = [];
    for (const [index, result] of settled.entries()) {
      const path = paths[index];
      if (result.status === 'fulfilled') {
        const [answer, { health }, outline] = result.value;
        runs.push({ path, name: names[index], answer, outline });
        doubts.push(...warningsOf(health, names[index]));
      } else failures.set(path, messageOf(result.reason));
    }
    const warnings = [...failures.values()]
      .slice(0, 1)
      .map((first) => `Left out ${formatCount(failures.size, 'run')}: ${first}`);
    const mixed = mixedProgramsWarning(runs);
    return { runs, failures, warnings: [...warnings, ...(mixed ? [mixed] : []), ...doubts] };
  });
}

export interface SeriesRun {
  path: string;
  name: string;
  profile: RunProfile;
  parameters: Parameters;
}

export function useSeries(): Answer<{ runs: SeriesRun[]; failures: Map<string, string>; warnings: string[] }> {
  const aggregate = useKept((kept) => kept.seriesAggregate);
  const edited = useKept(({ runParameters }) => runParameters);
  const answer = useRunAnswers('runProfile', { aggregate });
  const data = useMemo(() => {
    if (!answer.data) return undefined;
    const guessed = guessParameters(answer.data.runs.map(({ name, answer }) => ({ name, ...answer })));
    const runs = answer.data.runs.map(({ path, name, answer: profile }, run) => ({
      path,
      name,
      profile,
      parameters: edited[path] ?? guessed[run],
    }));
    return { ...answer.data, runs };
  }, [answer.data, edited]);
  return { ...answer, data };
}

export interface SeriesMeasurements {
  measurements: Measurements;
  warnings: string[];
  /** Changes whenever they do, which saves comparing them. */
  key: string;
}

export function useMeasurements(): Answer<SeriesMeasurements> {
  const { file, isRead } = useMeasurementsFile();
  const series = useSeries();
  const made = useMemo(() => {
    try {
      const measurements = file?.measurements ?? (series.data && measurementsOf(series.data.runs));
      const warnings = (!file && series.data?.warnings) || [];
      return { data: measurements && { measurements, warnings, key: crypto.randomUUID() }, error: null };
    } catch (error) {
      return { data: undefined, error: messageOf(error) };
    }
  }, [file, series.data]);
  return { ...made, loading: !isRead || (!file && series.loading) };
}
