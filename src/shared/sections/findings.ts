import { type Finding, type Interval, mentionsSums, SUMS_ARE_NOT_RUNTIME } from '../findings/finding';
import { describeSaving, describeSymptoms } from '../findings/savings';
import { type Entry, figure, list, type Section, text } from '../report/report';
import { formatSeconds } from '../text/format';

/** As SVG. */
export type FindingPictures = ReadonlyMap<Finding, string>;

function describeRange({ from, to }: Interval): string {
  const [start, end] = [from, to].map(formatSeconds);
  return start === end ? `${formatSeconds(to - from)} at ${start}` : `${start} to ${end}`;
}

function findingEntry(finding: Finding, pictures?: FindingPictures): Entry {
  const { kind, title, message, advice, saving, symptoms, evidence } = finding;
  const when = evidence.range && describeRange(evidence.range);
  return {
    title,
    tone: kind === 'healthy' ? 'good' : undefined,
    // Most causes recur, and their evidence is only the clearest case.
    aside: when && (finding.subject.interval ? when : `see ${when}`),
    blocks: [
      text(saving && describeSaving(saving), 'strong'),
      text(message),
      text(advice, 'advice'),
      text(describeSymptoms(symptoms), 'muted'),
      figure(pictures?.get(finding), `The timeline from shortly before to shortly after the range ${when}.`),
    ],
  };
}

/** Caveats are left out, since the section on health has them. */
export function findingSections(findings: Finding[], pictures?: FindingPictures): Section[] {
  const entriesOf = (section: Finding['section']) =>
    findings.filter((finding) => finding.section === section).map((finding) => findingEntry(finding, pictures));
  const hasSums = mentionsSums(findings);
  return [
    {
      title: 'Findings',
      blocks: [
        list(entriesOf('run').map((entry, at) => ({ ...entry, number: at + 1 }))),
        list(entriesOf('summary')),
        hasSums && text(SUMS_ARE_NOT_RUNTIME, 'muted'),
      ],
    },
    { title: 'Start-up and shut-down', blocks: [list(entriesOf('startupAndShutdown'))] },
  ];
}
