import { bandwidthTable } from '../../../shared/sections/devices';
import { DataTable } from '../../ui/data-table';
import { Answered } from '../../ui/empty';
import { useQuery } from '../../ui/use-query';
import type { PanelProps } from '../panel';

export default function Bandwidth({ session }: PanelProps) {
  const answer = useQuery(session, 'deviceReport', {});
  return <Answered answer={answer}>{({ bandwidths }) => <DataTable {...bandwidthTable(bandwidths)} />}</Answered>;
}
