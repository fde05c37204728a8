name: autobuild
description: Checks the project's autobuild lock, or tunes the project, and shows the result in the job's summary.

inputs:
  command:
    description: check or tune
    default: check
  budget:
    description: The most wall time, such as 5m. By default that of the lock or the settings.
    default: ""
  directory:
    description: The project's folder
    default: .
  junit:
    description: Where to write JUnit XML, within that folder
    default: .autobuild/junit.xml

outputs:
  status:
    description: passed, failed or skipped from check; improved or no-gain from tune; or error
    value: ${{ steps.run.outputs.status }}
  changed:
    description: true if tune changed the lock, and otherwise false
    value: ${{ steps.run.outputs.changed }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      working-directory: ${{ inputs.directory }}
      # Through the environment, so that the inputs stay text.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_BUDGET: ${{ inputs.budget }}
        INPUT_JUNIT: ${{ inputs.junit }}
      run: bash "$GITHUB_ACTION_PATH/run.sh"
