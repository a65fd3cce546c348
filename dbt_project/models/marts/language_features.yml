version: 2
models:
  - name: language_features
    description: >
      The language of each month, with scalar claims under the reference lexicon. A feature is NULL
      where it is switched off or the month has no posts. One row per community and month.
    config:
      meta:
        extends: [language_features]
