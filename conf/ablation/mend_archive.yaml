# pyade's baselines with an archive that the mutation reads.
pyade_shade: {archive_rate: 1}
pyade_lshade: {archive_rate: 2.6}
pyade_ilshade: {archive_rate: 2.6}
pyade_jso: {archive_rate: 1}
pyade_mpede: {archive_rate: 1}
