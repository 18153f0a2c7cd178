import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['**/target/', '**/.venv/'] },
  js.configs.recommended,
  { rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' } },
  {
    files: ['src/ui/page/*.js'],
    languageOptions: { globals: globals.browser },
    rules: {
      // Text from a link or a file must never be parsed as markup.
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'write'].map((property) => ({ property })),
      ],
    },
  },
  { files: ['tests/browser/*.js'], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
