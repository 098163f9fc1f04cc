import type { Evidence, Location } from '../../../core/trace/verdict';
import { intend } from '../../shell/connection';
import { Badge, Link } from '../../ui/controls';
import { Paged } from '../../ui/paged';
import { proseLine } from '../data/outline';
import { isEditable, isInAnswer, useInspection } from '../inspection';

function Chip({ evidence }: { evidence: Evidence }) {
  const { digest, rows, reveal } = useInspection();
  const { step, turn, quote, unverified } = evidence;
  const words = quote && <q class="clip">{proseLine(quote)}</q>;
  if (unverified) {
    return (
      <span class="chip" title={quote}>
        <Badge tone="error" title="The judge quoted this, but it occurs nowhere in the trace.">
          unverified
        </Badge>
        {words}
      </span>
    );
  }
  const said = turn !== undefined ? `Turn ${turn}` : isInAnswer(digest, evidence) ? 'Answer' : 'Conversation';
  return (
    <button type="button" class="chip" title={quote} onClick={() => reveal(evidence)}>
      <span class="chip-place">{step === undefined ? said : `Step ${step}`}</span>
      {words || (step !== undefined && <span class="clip">{rows[step - 1]?.name}</span>)}
    </button>
  );
}

export function EvidenceList({ evidence = [] }: { evidence?: readonly Evidence[] }) {
  if (evidence.length === 0) return null;
  return (
    <div class="chips">
      <Paged items={evidence} size={5}>
        {(each) => <Chip evidence={each} />}
      </Paged>
    </div>
  );
}

/** The line of YAML that a verdict or a finding came from. */
export function SourceLink({ at, verdict, finding }: { at?: Location; verdict: number; finding?: string }) {
  const { ref, heading } = useInspection();
  if (!at) return null;
  const place = `${at.file}:${at.line}`;
  const label = at.file === ref.suite ? `line ${at.line}` : place.split('/').at(-1);
  return (
    <span class="source muted" title={place}>
      {isEditable(heading) ? (
        <Link title={`Open ${place}`} to={() => intend({ kind: 'openSource', ref, verdict, finding })}>
          {label}
        </Link>
      ) : (
        label
      )}
    </span>
  );
}
