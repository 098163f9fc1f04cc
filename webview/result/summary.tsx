import { plural } from '../../core/util/format';
import { TriageBar } from '../review/triage-bar';
import { Clamp } from '../ui/clamp';
import { Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Fold, Section } from '../ui/page';
import { Paged } from '../ui/paged';
import { Notice } from '../ui/states';
import { Content, quoted } from './content';
import type { Flag } from './data/flags';
import { isInAnswer, useInspection } from './inspection';
import { Verdicts } from './verdicts/verdicts';

function FlagLine({ flag: { title, detail, evidence } }: { flag: Flag }) {
  const { reveal } = useInspection();
  return (
    <div class="flag">
      <Icon name="flag" tone="error" />
      <p class="verbatim">
        <strong>{title}.</strong> {detail}{' '}
        <Paged items={evidence} size={6}>
          {(each, index) => [
            <Link to={() => reveal(each)}>{each.quote ?? `${index === 0 ? 'Step ' : ''}${each.step}`}</Link>,
            index < evidence.length - 1 && ', ',
          ]}
        </Paged>
      </p>
    </div>
  );
}

function Flags() {
  const { flags } = useInspection();
  if (flags.length === 0) return null;
  return (
    <Section title="Worth a look">
      <div class="cards">
        <Paged items={flags} size={4}>
          {(flag) => <FlagLine flag={flag} />}
        </Paged>
      </div>
    </Section>
  );
}

/** Why the agent broke, where no verdict has said so, and what it printed last. */
export function AgentError() {
  const { digest, setView } = useInspection();
  const { error, logEnd, verdicts } = digest;
  if (error === undefined) return null;
  const told = verdicts.map(({ reason }) => reason).join('\n');
  return (
    <div class="section">
      {!told.includes(error) && (
        <Notice tone="error">
          <strong>The agent broke.</strong>
          <Clamp lines={8}>
            <pre>{error}</pre>
          </Clamp>
        </Notice>
      )}
      {logEnd && !error.includes(logEnd) && (
        <Fold summary="The end of the agent's log" startOpen>
          <pre>{logEnd}</pre>
          <Link to={() => setView('log')}>Open the log</Link>
        </Fold>
      )}
    </div>
  );
}

export function QuestionAndAnswer() {
  const { digest, pointed, setView } = useInspection();
  const { question, answer, turns, feedback } = digest;
  const here = pointed && isInAnswer(digest, pointed) ? pointed : undefined;
  return (
    <section class="section" aria-label="Question and answer">
      {question && (
        <div class="content">
          <div class="section-title">
            <h3>{turns > 1 ? 'Last question' : 'Question'}</h3>
            {turns > 1 && (
              <span class="source">
                <Link to={() => setView('conversation')}>{plural(turns, 'turn')}</Link>
              </span>
            )}
          </div>
          <Clamp lines={3}>
            <p class="verbatim">{question}</p>
          </Clamp>
        </div>
      )}
      {answer ? (
        <Content
          title="Answer"
          place={{ part: 'answer' }}
          reading="prose"
          excerpt={answer}
          sought={quoted(here?.quote)}
          scrollOn={here}
          lines={6}
        />
      ) : (
        <div class="content">
          <div class="section-title">
            <h3>Answer</h3>
          </div>
          <p class="muted">{digest.error === undefined ? 'None was recorded.' : 'The agent gave none.'}</p>
        </div>
      )}
      {feedback && (
        <p class="content flag">
          <Icon name={feedback.rating ? `thumbs${feedback.rating}` : 'comment'} />
          <span class="verbatim">
            <strong>{feedback.rating ? `The user rated it ${feedback.rating}.` : 'The user commented.'}</strong>{' '}
            {feedback.comment}
          </span>
        </p>
      )}
    </section>
  );
}

function SharedWorker({ cases }: { cases: readonly string[] }) {
  if (cases.length === 0) return null;
  return (
    <p class="section facts">
      <span>
        Its worker had served {cases.join(', ')} before. If the agent keeps state, set <code>isolate: true</code> on the
        target.
      </span>
    </p>
  );
}

/** The answer to "why did this fail?". */
export function Summary() {
  const { ref, heading, digest } = useInspection();
  const hasFailed = heading.attempt?.status === 'fail';
  return (
    <>
      {heading.damage.length > 0 && <Notice tone="error">{heading.damage.join(' ')}</Notice>}
      {digest.verdicts.length > 0 && (
        <Section title="Verdicts">
          <Verdicts />
        </Section>
      )}
      <AgentError />
      {hasFailed && digest.case?.goal && (
        <Section title="Goal">
          <Clamp lines={2}>
            <p class="verbatim">{digest.case.goal}</p>
          </Clamp>
        </Section>
      )}
      <QuestionAndAnswer />
      {hasFailed && <SharedWorker cases={digest.served_before} />}
      <TriageBar of={ref} />
      <Flags />
    </>
  );
}
