title: en_chemu_trf
description: >
  Trains the pipeline. Set a variable with `weasel run train-all . --vars.profile cpu`; docs/training.md has them all.

vars:
  profile: demo
  chemu: ""
  domain_text: ""
  rehearsal_text: ""
  blurb: ""
  runs: runs
  gpu: -1
  processes: 1
  only: ""
  task: corpus/annotation/equipment
  parser: ""
  endpoint: ""
  llm: ""
  annotate: ""
  annotate_options: >-
    --task='${vars.task}' --runs='${vars.runs}' --parser='${vars.parser}' --endpoint='${vars.endpoint}'
    --llm='${vars.llm}' --options='${vars.annotate}'
  options: >-
    --profile='${vars.profile}' --chemu='${vars.chemu}' --domain_text='${vars.domain_text}'
    --rehearsal_text='${vars.rehearsal_text}' --blurb='${vars.blurb}' --runs='${vars.runs}'
    --gpu=${vars.gpu} --processes=${vars.processes}

workflows:
  single: [convert, train, evaluate, package]
  train-all: [check, convert, post-train, select, folds, ensemble, rules, evaluate, package]
  reproduce: [check, convert, post-train, teach, label, distil, student, folds, rules, evaluate]
  annotate: [annotate-init, annotate-seed, annotate-run, annotate-report, annotate-package]

# No command lists outputs: each finds its own finished work, by its settings and data, down to the fold and epoch.
commands:
  - name: check
    help: Stop now if a path is wrong or an encoder cannot be downloaded
    script:
      - python scripts/step.py check ${vars.options}
  - name: convert
    help: Convert the brat files, and count what cannot be represented
    script:
      - python scripts/step.py convert ${vars.options}
  - name: post-train
    help: Post-train the encoder on domain and rehearsal text
    script:
      - python scripts/step.py post-train ${vars.options}
  - name: select
    help: Choose the checkpoint that fine-tunes best on ChEMU and BLURB
    script:
      - python scripts/step.py select ${vars.options}
  - name: train
    help: Train one model, and make it the pipeline
    script:
      - python scripts/step.py train ${vars.options}
  - name: folds
    help: Train a model for each fold
    script:
      - python scripts/step.py folds ${vars.options}
  - name: ensemble
    help: Make the folds' ensemble the pipeline
    script:
      - python scripts/step.py ensemble ${vars.options}
  - name: teach
    help: Train the teacher's members
    script:
      - python scripts/step.py teach ${vars.options} --only='${vars.only}'
  - name: label
    help: Let the teacher label the domain text
    script:
      - python scripts/step.py label ${vars.options}
  - name: distil
    help: Cut the students from the teacher, and train them on its labels and the gold data
    script:
      - python scripts/step.py distil ${vars.options} --only='${vars.only}'
  - name: student
    help: Calibrate the profile's chosen student, and make it the pipeline
    script:
      - python scripts/step.py student ${vars.options}
  - name: rules
    help: Fit the pipeline's similarity thresholds on out-of-fold predictions
    script:
      - python scripts/step.py rules ${vars.options}
  - name: evaluate
    help: Score the pipeline
    script:
      - python scripts/step.py evaluate ${vars.options}
  - name: compare
    help: Score and time the teacher and the students, and measure the reliability of the pipeline's scores
    script:
      - python scripts/step.py compare ${vars.options}
  - name: package
    help: Build the pipeline's wheel, and load it
    script:
      - python scripts/step.py package ${vars.options}
  - name: ablate
    help: Run the paper's comparisons
    script:
      - python scripts/step.py ablate ${vars.options} --only='${vars.only}'
  - name: release
    help: Replace the shipped weights in packages/ with the pipeline
    script:
      - python scripts/step.py release ${vars.options}
  - name: annotate-init
    help: Fill the pool for a task's new labels
    script:
      - python scripts/annotate.py init ${vars.annotate_options}
  - name: annotate-seed
    help: Propose seeds by the task's rules
    script:
      - python scripts/annotate.py seed ${vars.annotate_options}
  - name: annotate-export
    help: Write the chosen sentences to brat for correction
    script:
      - python scripts/annotate.py export ${vars.annotate_options}
  - name: annotate-import
    help: Read the corrections back
    script:
      - python scripts/annotate.py import ${vars.annotate_options}
  - name: annotate-run
    help: Run the active learning loop with an LLM annotator
    script:
      - python scripts/annotate.py run ${vars.annotate_options}
  - name: annotate-report
    help: Write the learning curve and the comparisons
    script:
      - python scripts/annotate.py report ${vars.annotate_options}
  - name: annotate-package
    help: Build the student's wheel
    script:
      - python scripts/annotate.py package ${vars.annotate_options}
