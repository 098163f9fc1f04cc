import * as z from 'zod';
import { intentSchema } from './intents';
import { routeSchema } from './routes';

/** From the page to its host. A query or an intent is met by one `answer` or `failure` with the same id. */
export const pageMessageSchema = z.discriminatedUnion('type', [
  /** The page has loaded, for the first time or after being hidden, and wants its route. */
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('query'), id: z.number(), name: z.string(), params: z.unknown() }),
  z.object({ type: z.literal('intent'), id: z.number(), intent: intentSchema }),
  z.object({ type: z.literal('navigated'), route: routeSchema }),
  z.object({ type: z.literal('titled'), title: z.string() }),
]);
export type PageMessage = z.infer<typeof pageMessageSchema>;

/** From the host to the page. */
export const hostMessageSchema = z.discriminatedUnion('type', [
  /** `project` changes when the route belongs to another store, whose runs the way back would not find. */
  z.object({ type: z.literal('show'), project: z.string(), route: routeSchema }),
  /** Runs were added, extended or deleted. */
  z.object({ type: z.literal('changed') }),
  z.object({ type: z.literal('answer'), id: z.number(), value: z.unknown().optional() }),
  z.object({ type: z.literal('failure'), id: z.number(), message: z.string() }),
]);
export type HostMessage = z.infer<typeof hostMessageSchema>;
