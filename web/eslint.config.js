import js from '@eslint/js';
import globals from 'globals';

export default [
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['page/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      // Text from a link or a file must never be parsed as markup.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property })),
      ],
    },
  },
  { files: ['tests/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
