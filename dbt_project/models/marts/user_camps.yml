version: 2
models:
  - name: user_camps
    description: >
      Each user's camp in each month, turned so that +1 and -1 mean what they mean in user_sides.
      One row per community, month and user.
    config:
      meta:
        extends: [user_camps]
        reads: [user_sides]
