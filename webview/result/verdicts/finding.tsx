import { useState } from 'preact/hooks';
import { findingStatus, UNSEEN } from '../../../core/evaluators/assertion-patterns';
import type { Finding } from '../../../core/trace/verdict';
import { Badge } from '../../ui/controls';
import { Icon } from '../../ui/icon';
import { EvidenceList, SourceLink } from './evidence';

const MET = { name: 'check', label: 'Met' };
const NOT_MET = { name: 'close', label: 'Not met' };
const NOT_SEEN = { name: 'circle-slash', label: 'Not seen' };

export function findingTone(finding: Finding) {
  const status = findingStatus(finding);
  return status === 'ungraded' ? 'neutral' : status;
}

/** The judge rules on "does not X", so beside the text X its own word would say the opposite. */
const FORBIDDEN_WORDS: Record<string, string> = {
  met: 'avoided',
  partly: 'partly violated',
  missed: 'violated',
  contradicted: 'violated',
};

export function judgeWord({ verdict, pattern }: Finding): string {
  return (pattern === 'forbidden' && FORBIDDEN_WORDS[verdict]) || verdict.replaceAll('_', ' ');
}

/** One assertion or criterion. One that was met takes a line until it is opened. */
export function FindingItem({ finding, verdict }: { finding: Finding; verdict: number }) {
  const { id, text, met, pattern, reason, evidence, at } = finding;
  const [open, setOpen] = useState(!met || evidence.some(({ unverified }) => unverified));
  const tone = findingTone(finding);
  return (
    <li class="finding">
      <Icon {...(met ? MET : finding.verdict === UNSEEN ? NOT_SEEN : NOT_MET)} tone={tone} />
      <div class="finding-title">
        <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
          {text} {(pattern === 'bonus' || pattern === 'forbidden') && <Badge>{pattern}</Badge>}{' '}
          {(finding.verdict !== 'met' || pattern === 'forbidden') && <Badge tone={tone}>{judgeWord(finding)}</Badge>}
        </button>
        <SourceLink at={at} verdict={verdict} finding={id} />
      </div>
      {open && (
        <div class="finding-body">
          <p class="verbatim muted">{reason}</p>
          <EvidenceList evidence={evidence} />
        </div>
      )}
    </li>
  );
}
