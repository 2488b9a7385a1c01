"""Scores a catalogue on one machine or many, with Dask. Running a batch needs the extra `batch`."""

from acuity.batch.job_list import read_jobs
from acuity.batch.jobs import Job, JobListError
from acuity.batch.runner import run
from acuity.batch.summary import Outcome, Summary

__all__ = ["Job", "JobListError", "Outcome", "Summary", "read_jobs", "run"]
