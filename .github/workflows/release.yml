name: Release
on:
  workflow_dispatch:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {os: ubuntu-24.04, program: dist/hushtable/hushtable, python: .venv/bin/python}
          - {os: macos-15, program: dist/Hushtable.app/Contents/MacOS/hushtable, python: .venv/bin/python}
          - {os: windows-2022, program: dist/hushtable/hushtable-cli.exe, python: .venv/Scripts/python}
    runs-on: ${{ matrix.os }}
    defaults:
      run: {shell: bash}
    env:
      HUSHTABLE_HOME: ${{ github.workspace }}/build/home
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: {python-version: "3.11"}
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y glslc libvulkan-dev spirv-headers xvfb xdotool imagemagick
      - if: runner.os == 'Windows'
        env: {SDK: 1.4.357.0}
        run: |
          choco install --no-progress -y innosetup
          curl --fail --location --output "$RUNNER_TEMP/vulkan.exe" \
            "https://sdk.lunarg.com/sdk/download/$SDK/windows/vulkansdk-windows-X64-$SDK.exe"
          "$RUNNER_TEMP/vulkan.exe" --accept-licenses --default-answer --confirm-command install
          echo "VULKAN_SDK=C:/VulkanSDK/$SDK" >> "$GITHUB_ENV"
          echo "C:/VulkanSDK/$SDK/Bin" >> "$GITHUB_PATH"
      - run: python packaging/start.py --bundle
      - name: Fetch the model with the bundle, and use it
        run: |
          ${{ matrix.program }} models get smollm3-3b
          python packaging/smoke.py "$PWD/${{ matrix.program }}" --model smollm3-3b
      - name: Try this system's confinement
        run: |
          ${{ matrix.python }} -m pip install --no-deps -r packaging/test-requirements.lock
          ${{ matrix.python }} -m pytest tests/kernel/test_isolation.py tests/kernel/test_screening.py
      - if: runner.os == 'Linux'
        run: sudo packaging/linux/check_bundle.sh dist/*.tar.xz build/home/models/smollm3-3b.gguf
      - uses: actions/upload-artifact@v4
        with:
          name: hushtable-${{ runner.os }}
          path: dist/hushtable-*
