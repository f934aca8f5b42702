FROM python:3.11-slim

# ExifTool needs more of Perl than the base image has.
RUN apt-get update && apt-get install --yes --no-install-recommends perl && rm -rf /var/lib/apt/lists/*

# PyPI's PyTorch brings CUDA with it, so this one image also serves the GPU profile.
RUN --mount=type=bind,target=/source \
    cp -r /source /tmp/cutline && pip install --no-cache-dir /tmp/cutline && rm -rf /tmp/cutline

ARG UID=1000
RUN useradd --create-home --uid "$UID" cutline \
    && install -d -o cutline -m 700 /library /home/cutline/.cache
USER cutline
ENV CUTLINE_LIBRARY=/library
ENTRYPOINT ["cutline"]
CMD ["worker"]
