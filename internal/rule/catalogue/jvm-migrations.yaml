programs: [mvn, mvnw, gradle, gradlew]
grammar: {attached: [-D, -P]}
except:
  - program: [gradle, gradlew]
    flags: {any: [-m|--dry-run]}
rules:
  - id: database:jvm_drop_all
    severity: Critical
    description: Has Flyway or Liquibase drop every object in the schema.
    operands: {any: ["flyway:clean|*:flyway-maven-plugin:*clean", "flywayClean|*:flywayClean", "liquibase:dropAll", "dropAll|*:dropAll|liquibaseDropAll"]}
    match:
      - mvn flyway:clean flyway:migrate
      - ./gradlew :app:flywayClean
      - ./mvnw liquibase:dropAll
    no_match:
      - mvn clean flyway:migrate
      - ./gradlew flywayClean --dry-run

  - id: database:jvm_rollback
    severity: Medium
    description: Reverts migrations, which drops the tables and columns that they added, with their data.
    operands: {any: ["flyway:undo", flywayUndo, "liquibase:rollback", rollbackCount|liquibaseRollback|liquibaseRollbackCount]}
    match:
      - mvn liquibase:rollback -Dliquibase.rollbackCount=1
    no_match:
      - mvn liquibase:rollbackSQL
      - mvn release:rollback
