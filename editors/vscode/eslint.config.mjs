import js from "@eslint/js";

const globals = { __dirname: "readonly", process: "readonly" };

export default [
  { ignores: ["dist"] },
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "commonjs", globals } },
];
