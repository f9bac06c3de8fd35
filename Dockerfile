FROM python:3.11-slim AS build
WORKDIR /source
COPY pyproject.toml LICENSE README.md constraints.txt ./
COPY bot bot
COPY engine engine
COPY migrations migrations
RUN pip wheel --no-deps --wheel-dir /wheel . \
    && python -m venv /opt/tagscene \
    && /opt/tagscene/bin/pip install --no-cache-dir --constraint constraints.txt "$(echo /wheel/*.whl)[postgres]"

FROM python:3.11-slim
# The libraries that pygraphviz's wheel leaves to the system, and fonts for names in most scripts.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1 \
        fontconfig-config fonts-dejavu-core fonts-noto-cjk fonts-noto-color-emoji \
    && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/tagscene /opt/tagscene
# Where pygraphviz is installed, it must find its libraries.
RUN ! /opt/tagscene/bin/pip show --quiet pygraphviz || /opt/tagscene/bin/python -c "import pygraphviz"
RUN useradd --uid 10001 --home-dir /data --shell /usr/sbin/nologin tagscene \
    && install --directory --owner tagscene --group tagscene /data
ENV PATH=/opt/tagscene/bin:$PATH PYTHONUNBUFFERED=1
USER tagscene
# The default database and its backups are in the working folder, so they land on the volume.
WORKDIR /data
VOLUME /data
ENTRYPOINT ["tagscene"]
CMD ["run"]
