import { plural } from '../../core/util/format';
import { Clamp } from '../ui/clamp';
import { Link } from '../ui/controls';
import { Icon } from '../ui/icon';
import { Content, quoted } from './content';
import { isInAnswer, useInspection } from './inspection';

/** What a later answer gets wrong has often been done in one of these. */
function EarlierTurns() {
  const { digest, reveal, setView } = useInspection();
  return (
    <div class="content">
      <div class="section-title">
        <h3>Earlier turns</h3>
        <span class="source">
          <Link to={() => setView('conversation')}>{plural(digest.turns, 'turn')}</Link>
        </span>
      </div>
      {digest.earlierTurns.map(({ number, question, calls, answer, isBlamed }) => (
        <button type="button" class="turn" title={`Go to turn ${number}`} onClick={() => reveal({ turn: number })}>
          <span class="muted">{number}</span>
          <span class="clip">{question}</span>
          <span>{isBlamed && <Icon name="error" tone="fail" label="A failed verdict points here" />}</span>
          <span class={isBlamed ? 'turn-reply' : 'turn-reply clip muted'}>
            {calls && `${calls} → `}
            {answer || 'No answer'}
          </span>
        </button>
      ))}
    </div>
  );
}

export function QuestionAndAnswer() {
  const { digest, pointed } = useInspection();
  const { question, answer, turns, feedback } = digest;
  const here = pointed && isInAnswer(digest, pointed) ? pointed : undefined;
  return (
    <section class="section" aria-label="Question and answer">
      {turns > 1 && <EarlierTurns />}
      {question && (
        <div class="content">
          <div class="section-title">
            <h3>{turns > 1 ? 'Last question' : 'Question'}</h3>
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
