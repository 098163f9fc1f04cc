import type { ComponentChildren } from 'preact';
import type { Route } from './protocol/routes';

export function pageFor(route: Route): ComponentChildren {
  switch (route.page) {
    default:
      throw new Error(`This build has no ${route.page} page.`);
  }
}
