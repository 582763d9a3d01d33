# The image of compose.yaml's server and workers. It has no browser, so pages that need JavaScript are not read.

# python-ldap has no wheels, and pycld2 and DAWG2 none for Arm.
# This stage has the compiler for them, and the image does without it.
FROM python:3.11-bookworm AS build
RUN apt-get update && apt-get install --yes --no-install-recommends libldap-dev libsasl2-dev
COPY . /usr/src/copytrail
RUN python -m venv /opt/copytrail && /opt/copytrail/bin/pip install --no-cache-dir \
        --constraint /usr/src/copytrail/constraints.txt '/usr/src/copytrail[ldap,postgres,semantic]'

FROM python:3.11-slim-bookworm
RUN apt-get update && apt-get install --yes --no-install-recommends \
        apertium apertium-bel-rus fonts-dejavu-core fonts-noto-cjk libldap-2.5-0 libpangoft2-1.0-0 \
        tesseract-ocr tesseract-ocr-bel tesseract-ocr-chi-sim tesseract-ocr-rus \
    && rm -r /var/lib/apt/lists/*
COPY --from=build /opt/copytrail /opt/copytrail
RUN useradd --system --home-dir /var/lib/copytrail copytrail \
    && install -d -m 700 -o copytrail -g copytrail /var/lib/copytrail
USER copytrail
WORKDIR /var/lib/copytrail
ENV PATH=/opt/copytrail/bin:$PATH COPYTRAIL_HOME=/var/lib/copytrail COPYTRAIL_BROWSER=off
ENTRYPOINT ["copytrail"]
