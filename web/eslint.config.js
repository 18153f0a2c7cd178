// Paths are from the repository's root, where `npm run lint` runs ESLint, as the npm package is checked too.

import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      // Text from a link or a file must never be parsed as markup.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property })),
      ],
    },
  },
  {
    files: ['web/tests/*.js', 'web/site/build.js', 'bindings/js/*.js', 'bindings/js/test/*.js'],
    languageOptions: { globals: globals.node },
  },
];
