import { Badge } from '../ui/controls';
import { Pairs } from '../ui/pairs';
import { formatMoment } from '../ui/time';
import { Content } from './content';
import { useInspection } from './inspection';

function badges(names: readonly string[], descriptions: Record<string, string> = {}) {
  const described = new Map(Object.entries(descriptions));
  return (
    names.length > 0 && (
      <div class="chips">
        {names.map((name) => (
          <Badge title={described.get(name)}>{name}</Badge>
        ))}
      </div>
    )
  );
}

/** The case as it was when it ran, and where the trace came from. */
export function Details() {
  const { heading, digest } = useInspection();
  const { result, suite, run } = heading;
  const { source, started_at } = digest;
  const git = run.git && [run.git.commit.slice(0, 10), run.git.branch, run.git.dirty && 'with uncommitted changes'];
  return (
    <div class="padded">
      <Pairs
        pairs={{
          Case: result.case !== source?.id && result.case,
          Goal: digest.case?.goal,
          Traits: badges(result.traits, suite?.traits),
          Distractors: badges(result.distractors, suite?.distractors),
          Tags: badges(result.tags),
          Source: result.source,
          File: result.line === undefined ? result.suite : `${result.suite}:${result.line}`,
          Format: source?.format,
          'Trace id': source?.id,
          Started: started_at && formatMoment(started_at, { seconds: true }),
          Model: digest.model,
          Judge: suite?.judge_model,
          Run: run.id,
          Commit: git?.filter(Boolean).join(', '),
          Secrets: digest.redacted && 'Replaced by [redacted] before this trace was stored',
        }}
      />
      {digest.case && <Content title="Inputs" place={{ part: 'inputs' }} reading="data" />}
      {digest.case?.hasConfig && <Content title="Matrix entry" place={{ part: 'config' }} reading="data" />}
      {source?.hasMetadata && <Content title="Metadata" place={{ part: 'metadata' }} reading="data" />}
    </div>
  );
}
