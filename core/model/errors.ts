import { UserError } from '../util/errors';
import type { ChatReply } from './chat-model';

/** A model gave no usable reply. `reply` is what it did send, for the user to look at. */
export class ModelError extends UserError {
  constructor(
    message: string,
    readonly reply?: ChatReply,
  ) {
    super(message);
  }
}

/** The model declined. From a judge that is a fault, and from a model under test it is the answer. */
export class ModelRefused extends ModelError {}

/** No later request would fare better, as with a bad key or a spent quota. It stops a run's use of the model. */
export class ModelUnavailable extends ModelError {}
