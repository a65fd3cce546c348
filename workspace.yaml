# Loads the study that POLAR_STUDY names, or else the demo.
load_from:
  - python_module:
      module_name: polar_assets.orchestration.workspace
      attribute: defs
      location_name: polar
