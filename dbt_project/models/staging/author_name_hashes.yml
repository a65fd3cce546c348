version: 2
models:
  - name: author_name_hashes
    description: >
      The names of all authors in the input, in a form that recognises them in any letter case. It
      keeps them out of shareable word lists, and is not in the warehouse. One row per hash.
    columns:
      - name: name_hash
        data_type: varchar
        description: The keyed hash of a name in lower case, or of one word in it.
